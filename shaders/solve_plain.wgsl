// Completes `solve.wgsl` for a world with no links, surfaces or sleep, which so carries no code for them.

const FULL = false;

fn pull(own: Proxy, state: State, total: ptr<function, Part>, sums: ptr<function, Sums>) -> bool {
    return false;
}
