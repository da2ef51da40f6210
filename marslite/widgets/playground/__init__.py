"""The Playground: its data sets, its settings and their link, the run, and the figure."""
