# Huber's hexagons as a lesson: a worksheet, triangles to cut out, and the star staked out on a lawn.
puzzles:
  star-in-class:
    kind: figures
    title: Hexagons in the Star of David
    credit: Puzzle and method by Bill Huber, 2000
    board: ../../layers/star.geojson
    sides: 6
    worksheet: true
    template: {edge_mm: 40}
    site: {lon: -0.1657, lat: 51.5073, width_m: 12, bearing: 30, answer: 100}
