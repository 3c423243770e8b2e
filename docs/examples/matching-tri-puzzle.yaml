# The Tri-Puzzle for a class: a sheet to hand out, pieces to cut, and a tray 8 m wide to chalk in Greenwich Park.
puzzles:
  tri-puzzle-class:
    kind: matching
    title: The Tri-Puzzle
    credit: Puzzle by Lagoon Games; model by Martin Chlond, 2005; piece data from Håkan Kjellerstrand
    board: ../../layers/tri-puzzle-tray.geojson
    pieces: ../../layers/tri-puzzle-pieces.csv
    border: [yellow, white, red, white, blue, red, green, black, green, white, green, green]
    worksheet: true
    template: {edge_mm: 40}
    site: {lon: -0.0015, lat: 51.4795, width_m: 8, bearing: 0}
