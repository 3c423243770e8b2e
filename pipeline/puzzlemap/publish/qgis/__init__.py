"""QGIS styles and projects, written as XML so that QGIS need not be installed."""
