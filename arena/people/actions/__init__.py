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
from arena.people.actions.addresses import confirm_address, send_code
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
from arena.people.actions.passwords import change_password, reset_password
from arena.people.actions.sign_in import (
    connect,
    disconnect,
    remove_second_factor,
    sign_out_elsewhere,
    sign_up_by_provider,
)
from arena.people.actions.tokens import issue_token, revoke_token

__all__ = [
    "IssuedLink",
    "NewAccount",
    "change_password",
    "confirm_address",
    "connect",
    "create_account",
    "create_agent",
    "create_guest",
    "declare_interest",
    "disconnect",
    "end_interest",
    "install_usual_groups",
    "invite_member",
    "issue_founding_link",
    "issue_link",
    "issue_reset_link",
    "issue_token",
    "register",
    "remove_second_factor",
    "reset_password",
    "revoke",
    "revoke_link",
    "revoke_token",
    "send_code",
    "set_group",
    "sign_out_elsewhere",
    "sign_up",
    "sign_up_by_link",
    "sign_up_by_provider",
    "system_account",
    "update_profile",
    "use_link",
]
