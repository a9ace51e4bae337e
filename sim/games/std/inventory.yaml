# A bag of named items, and tables of what is found. The pickups are those of pickups.yaml.
format: 2
include: [pickups.yaml]

constants:
  bag_size: 6

functions:
  has_room(who): len(who.bag) < bag_size

  # Takes one of the item out of this entity's own bag, if it has one.
  use_up(item): |
    for i in 0..len(bag) {
      if bag[i] == item { remove(bag, i); break }
    }

  # A random row's `item`, with odds in proportion to its `weight`.
  roll(loot_table): |
    let total = 0
    for row in loot_table { total += row.weight }
    let left = random(0, total)
    for row in loot_table {
      left -= row.weight
      if left < 0 { return row.item }
    }

machines:
  # Keeps each gift that `collector` does not take. Another entity takes an item with `handed_over`.
  carrier:
    vars: {bag: {list: name, max: bag_size}}
    public: [bag]
    states:
      carrying:
        transitions:
          - signal: picked_up
            when: signal.label != "gold" and signal.label != "health"
            do: append(bag, signal.label)
          - {signal: handed_over, do: use_up(signal.label)}

  # A solid that opens for whoever its kind's `touch` accepts, and takes their key:
  #   touch: {group: 'hero where contains(other.bag, "key")'}
  locked_door:
    params: {fitting_key: {name: key}}
    initial: locked
    states:
      locked:
        transitions:
          - {signal: touched, do: "send(signal.sender, handed_over, label: fitting_key)", to: unlocked}
      unlocked:
        enter: solid = false; emit(unlocked)
