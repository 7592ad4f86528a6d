"""Where briefs plug in."""

from arena.briefs import views
from arena.browse.views.lists import HOME_LEADS

HOME_LEADS.add(views.home_lead)
