# Eight pieces cover all of the calendar but one month and one day.
puzzles:
  calendar:
    kind: tiling
    title: A calendar puzzle
    board:
      grid: square
      picture: |
        Jan Feb Mar Apr May Jun .
        Jul Aug Sep Oct Nov Dec .
          1   2   3   4   5   6   7
          8   9  10  11  12  13  14
         15  16  17  18  19  20  21
         22  23  24  25  26  27  28
         29  30  31   .   .   .   .
    pieces:
      L: [xxxx, x...]
      N: [xxx., ..xx]
      P: [xxx, xx.]
      R: [xxx, xxx]
      U: [xxx, x.x]
      V: [xxx, x.., x..]
      Y: [xxxx, .x..]
      Z: [xx., .x., .xx]
    # For one date, write: blocked: [Oct, 6]
    blocked:
      one_of_each:
        - [Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec]
        - [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31]
      except: [[Feb, 30], [Feb, 31], [Apr, 31], [Jun, 31], [Sep, 31], [Nov, 31]]
    draw: 366 # one solution for every date
