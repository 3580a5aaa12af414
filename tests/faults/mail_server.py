"""An aiosmtpd server on loopback."""

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

# As a reply: close the connection instead.
DISCONNECT = "disconnect"


class MailServer:
    """Accepts every message, unless a reply is set for its sender or its recipient."""

    def __init__(self, port, password=None):
        self.port, self.password = port, password
        self.recipients = []
        self.sender_reply = None
        # By recipient address.
        self.rcpt_replies, self.data_replies = {}, {}
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=port,
            server_hostname="localhost",
            ready_timeout=60,
            authenticator=self._authenticate,
            auth_require_tls=False,
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *exception):
        self._controller.stop()

    def _authenticate(self, server, session, envelope, mechanism, credentials):
        return AuthResult(success=credentials.password.decode() == self.password, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not self.sender_reply:
            envelope.mail_from = address
        return self.sender_reply or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        reply = self.rcpt_replies.get(address)
        if reply == DISCONNECT:
            server.transport.abort()
        elif not reply:
            envelope.rcpt_tos.append(address)
        return reply or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if not (reply := self.data_replies.get(envelope.rcpt_tos[0])):
            self.recipients += envelope.rcpt_tos
        return reply or "250 OK"
