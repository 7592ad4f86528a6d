from governance.models.discipline import Appeal, Erasure, Report, Sanction
from governance.models.gates import Gate, GateRun, Waiver
from governance.models.payouts import Debt, Payout
from governance.models.senate import Minute, Priority, Proposal, Referral, Term
