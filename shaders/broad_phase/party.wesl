// What the search shares with those who take its pairs.

struct Party {
    // As a half contact would name it.
    name: u32,
    slot: u32,
    flags: u32,
}

// Set once the pairs are too many for any buffer, so that a crowd in one place is refused quickly.
var<private> hopeless = false;
