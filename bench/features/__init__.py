"""Each module makes the races of some features. A feature is run on a small and a large input."""

from features import files, fits, labelling, palettes, tables, uses, weka

FEATURES = {
    name: feature
    for module in (fits, labelling, tables, files, weka, palettes, uses)
    for name, feature in module.FEATURES.items()
}
