# Finds what a misspelt word was meant to be.
#
# Words are compared bare: in lower case and without separators. Two bare words
# are one slip apart, meaning a letter added, lost, changed or moved, when dropping at
# most one letter from each makes them equal.

locals {
  bare = { for word in toset(concat(var.words, var.known)) : word => replace(lower(word), "/[^a-z0-9]/", "") }

  # Only words whose lengths differ by one at most can be a slip apart.
  lengths = { for side, words in { given = var.words, known = var.known } : side => { for word in words : length(local.bare[word]) => word... } }
  comparable = {
    for side, other in { given = "known", known = "given" } : side => flatten([
      for size, words in local.lengths[side] : words if anytrue([for step in [-1, 0, 1] : can(local.lengths[other][size + step])])
    ])
  }

  # The word itself comes first, so that an exact match wins.
  shortenings = {
    for side, words in local.comparable : side => {
      for word in toset(words) : word => concat([local.bare[word]], [
        for i in range(length(local.bare[word])) : "${substr(local.bare[word], 0, i)}${substr(local.bare[word], i + 1, -1)}"
      ])
    }
  }
  known_by_shortening = transpose(local.shortenings.known)
}
