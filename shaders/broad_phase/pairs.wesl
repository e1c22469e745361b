// Lists the pairs that could touch within the step, and counts each mover's half contacts. One thread per mover.

@compute @workgroup_size(WORKGROUP)
fn find_pairs(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted_earlier() || atomicLoad(&status.pair_count) > frame.pair_limit {
        return;
    }
    let own = proxies[index];
    if !has(own.flags, ASLEEP) || uses(HAS_SENSORS) {
        search_movers(index, own);
        search_statics(index, own);
        flush_pairs();
        check_loops();
    }
}
