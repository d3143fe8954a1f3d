wizard-no-goal = There is no goal at { $path }.
    .remedy = Give a run folder or a goal file. `longrun new` makes one.
