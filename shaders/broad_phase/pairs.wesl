// Lists the pairs that could touch within the step, and counts each mover's half contacts. One thread per mover.

import package::broad_phase::pair_sink::flush_pairs;
import package::broad_phase::search::{search_movers, search_statics};
import package::buffers::proxies;
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index, uses};
import package::layout::{ASLEEP, HAS_SENSORS};
import package::math::bits::has;
import package::status::{check_loops, halted_earlier, status};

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
