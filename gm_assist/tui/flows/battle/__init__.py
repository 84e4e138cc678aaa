"""The Now panel and the map's cursor, in a game whose table is modelled."""
