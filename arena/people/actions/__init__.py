"""Every change to an account, a link, a token or a group."""

from arena.people.actions.accounts import (
    NewAccount,
    create_account,
    create_agent,
    create_guest,
    register,
    sign_up,
    sign_up_by_link,
    system_account,
    update_profile,
)
from arena.people.actions.addresses import confirm_address, send_code, use_code
from arena.people.actions.emails import mail_code
from arena.people.actions.groups import install_usual_groups, set_group
from arena.people.actions.interests import declare_interest, end_interest
from arena.people.actions.links import (
    IssuedLink,
    invite_member,
    issue_founding_link,
    issue_link,
    issue_reset_link,
    revoke,
    revoke_link,
    use_link,
)
from arena.people.actions.passwords import change_password, reset_password, reset_password_by_code
from arena.people.actions.sessions import end_sign_in, record_sign_in, sign_out_elsewhere
from arena.people.actions.sign_in import (
    connect,
    disconnect,
    remove_second_factor,
    sign_up_by_provider,
)
from arena.people.actions.tokens import issue_token, revoke_token
