from django.db import models

from tutormark.courses.models.courses import Course, Membership


class LearnerAlias(models.Model):
    """Another name, address or id of a learner, kept from a merge or a correction so that files still find them."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="aliases")
    # The name of a `Person` field.
    field = models.CharField(
        max_length=20, choices=[(name, name) for name in ("name", "external_id", "email", "canvas_id", "student_id")]
    )
    value = models.CharField(max_length=254, db_index=True)
    # False for a name, and for a value that a tutor corrected. An import then asks before it uses the alias.
    is_identifying = models.BooleanField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.value


class AbsorbedMembership(models.Model):
    """A membership that a merge deleted. Erasing `member` finds by it what was stored or backed up before the merge."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="absorbed_memberships")
    # The primary key and the `joined_at` that it had.
    former_id = models.BigIntegerField()
    joined_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Absorbed membership {self.former_id}"


class ErasedIdentifier(models.Model):
    """An HMAC of one name, address or id of an erased learner, by which an import recognises them."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="erased_identifiers")
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "digest"], name="unique_erased_identifier")]

    def __str__(self) -> str:
        return self.digest
