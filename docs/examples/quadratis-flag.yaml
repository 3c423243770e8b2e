# Home is a layer of squares with a column "color". The scramble is also set out on the ground, 8 m wide.
puzzles:
  flag:
    kind: quadratis
    title: The flag of Luxembourg
    home: quadratis-flag.geojson
    scramble: |
      skyblue skyblue skyblue skyblue
      white   white   white   white
      red     red     red     red
    draw: 1000
    site: {lon: 6.1319, lat: 49.6116, width_m: 8}
