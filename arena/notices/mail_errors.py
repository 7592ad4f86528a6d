"""What a mail server's refusal means. Servers refuse a recipient for the sender's faults too."""

import re
import smtplib

from arena.base.logs import SECRET_IN_PATH
from arena.base.text import one_line

# The enhanced status codes of RFC 3463.
STATUS = re.compile(r"\b[45]\.\d{1,3}\.\d{1,3}\b")
NO_SUCH_MAILBOX = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
ABOUT_THE_SITE = re.compile(
    r"\b(?:relay|authenticat|authori[sz]|sender|starttls|client host|spf|dkim|dmarc|spam|block)",
    re.IGNORECASE,
)
HINT = (
    "The mail server does not accept this site. The operator should check the user and password "
    "in CRUX_SMTP_URL, and that CRUX_EMAIL_FROM may send through it."
)


def is_for_good(error: Exception) -> bool:
    """Whether the address itself is at fault, so that another try would be no use."""
    if not isinstance(error, smtplib.SMTPRecipientsRefused):
        return False
    [(code, said)] = error.recipients.values()
    reply = said.decode(errors="replace")
    if status := STATUS.match(reply):
        return status[0] in NO_SUCH_MAILBOX
    return code in (550, 551, 553) and not ABOUT_THE_SITE.search(reply)


def explained(error: Exception) -> str:
    said = one_line(str(error)) or type(error).__name__
    said = SECRET_IN_PATH.sub(r"\1…", said)[:300]
    is_ours = isinstance(error, smtplib.SMTPAuthenticationError | smtplib.SMTPSenderRefused)
    if is_ours or (ABOUT_THE_SITE.search(said) and not is_for_good(error)):
        return f"{HINT} It said: {said}"
    return said
