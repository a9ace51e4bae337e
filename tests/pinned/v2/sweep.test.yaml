
game: {format: 2, constants: {odds: 0.5}, shared: {wins: 0}, entities: [{kind: coin}],
       machines: {coin: {states: {tossed: {enter: "if chance(odds) { shared.wins = 1 }"}}}},
       kinds: {coin: {machines: [coin]}}}
seeds: 1..20
run: 2
sweep: {odds: [0.25, 0.75]}
measure: {won: shared.wins > 0, wins: shared.wins}
