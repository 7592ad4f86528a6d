"""The Senate: proposals, appeals, moderation, gates and payouts."""
