// Shaders include this, and use nothing of it that `metal_stdlib` lacks.
