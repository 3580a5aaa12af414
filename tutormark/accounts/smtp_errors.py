"""Classifying and describing the exceptions that sending e-mail raises."""

import re
import smtplib
import ssl

from django.utils.translation import gettext as _

# These concern one message, and leave the connection usable. Django raises ValueError for a malformed address.
MESSAGE_ERRORS = (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError)
# The enhanced status codes for a recipient that does not exist (RFC 3463 and RFC 7505).
INVALID_RECIPIENT_REPLY = re.compile(r"5\d\d 5\.1\.(1|2|3|6|10)\b")
MAX_REPLY_LENGTH = 500


def format_reply(error: Exception) -> str:
    """Return the server's reply code and text as one line, or the message of `error` if it holds no reply."""
    text = str(error) or type(error).__name__
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        text = _join_reply(*next(iter(error.recipients.values())))
    elif isinstance(error, smtplib.SMTPResponseException):
        text = _join_reply(error.smtp_code, error.smtp_error)
    return " ".join(text.replace("\0", "").split())[:MAX_REPLY_LENGTH].rstrip(".")


def _join_reply(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def is_invalid_recipient(error: Exception) -> bool:
    """Return whether the address itself is wrong. A plain 5xx reply may instead be about relaying or a quota."""
    return isinstance(error, ValueError) or bool(INVALID_RECIPIENT_REPLY.match(format_reply(error)))


def is_configuration_error(error: OSError) -> bool:
    """Return whether the server rejected the credentials or the sender."""
    return isinstance(error, smtplib.SMTPAuthenticationError | smtplib.SMTPSenderRefused)


def describe_server_error(error: OSError) -> str:
    """Return the cause of an error that affects every message, and the setting to check."""
    match error:
        case smtplib.SMTPAuthenticationError():
            message = _("The mail server refused the user name or password in EMAIL_URL: %(reply)s.")
        case smtplib.SMTPSenderRefused():
            message = _("The mail server refused the sender: %(reply)s. Check EMAIL_FROM and EMAIL_URL.")
        case ssl.SSLError():
            message = _("No secure connection to the mail server could be made: %(reply)s. Check EMAIL_URL.")
        case smtplib.SMTPException():
            message = _("The exchange with the mail server failed: %(reply)s. Check EMAIL_URL.")
        case _:
            message = _("The mail server can't be reached: %(reply)s. Check EMAIL_URL.")
    return message % {"reply": format_reply(error)}
