"""Where each thing goes in the map and the chart, and the argument as files."""
