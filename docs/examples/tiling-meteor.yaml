# The Meteor puzzle to hand out, to cut out, and to paint on a playground.
puzzles:
  meteor:
    kind: tiling
    title: The Meteor puzzle
    credit: The Meteor puzzle, as set by the Computer Language Benchmarks Game
    board: ../../layers/meteor-board.geojson
    pieces: ../../layers/meteor-pieces.geojson
    draw: 120
    worksheet: true
    template: {edge_mm: 12}
    site: {lon: -0.1657, lat: 51.5073, width_m: 6, bearing: 20}
