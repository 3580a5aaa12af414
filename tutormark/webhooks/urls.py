from django.urls import path

from tutormark.webhooks import views

urlpatterns = [
    path("courses/<int:pk>/webhooks/", views.index, name="webhooks"),
    path("webhooks/<int:pk>/", views.show, name="webhook"),
    path("webhooks/<int:pk>/ping/", views.ping, name="webhook-ping"),
    path("webhooks/<int:pk>/retry/", views.retry, name="webhook-retry"),
    path("webhooks/<int:pk>/secret/", views.replace_secret, name="webhook-secret"),
    path("webhooks/<int:pk>/remove/", views.remove, name="webhook-remove"),
]
