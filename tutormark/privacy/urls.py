from django.urls import path

from tutormark.privacy import views

urlpatterns = [
    path("accounts/data/", views.show_own, name="own-data"),
    path("accounts/data.json", views.export_own, name="own-data-export"),
    path("courses/<int:pk>/delete/", views.delete_course, name="course-delete"),
    path("courses/<int:pk>/privacy/", views.show, name="privacy"),
    path("courses/<int:pk>/privacy/<int:member_pk>.json", views.export_learner, name="learner-export"),
    path("courses/<int:pk>/privacy/<int:member_pk>/erase/", views.erase_learner, name="learner-erase"),
]
