# The linter of the page's script and style.
channels: [conda-forge]
dependencies: [biome=2.4]
