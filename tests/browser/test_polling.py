POLLING_ELEMENT = '<div hx-get="/poll" hx-trigger="every 50ms"></div>'


def test_polling_element_redirected_to_a_slow_page_stops_polling(tutor):
    poll_routes, held_routes = [], []

    def redirect_poll(route):
        poll_routes.append(route)
        route.fulfill(headers={"HX-Redirect": "/slow"}, body="")

    tutor.route("**/poll", redirect_poll)
    tutor.route("**/slow", lambda route: held_routes.append(route))
    with tutor.expect_request("**/slow"):
        tutor.evaluate(
            "html => { document.body.insertAdjacentHTML('beforeend', html); htmx.process(document.body) }",
            POLLING_ELEMENT,
        )
    tutor.wait_for_timeout(1000)

    assert (len(poll_routes), len(held_routes)) == (1, 1)
    held_routes[0].abort()
