"""The results that follow from points, nominations and ratings. None of them holds any words."""
