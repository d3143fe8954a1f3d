## Mutation testing of the lines that the agent changed

mutation-heading = Mutation testing
mutation-summary = The tests detected { $detected } of { $tested } small faults that Longrun put in the changed lines on purpose.
mutation-untested = { $count ->
        [one] 1 more fault was not tried
       *[other] { $count } more faults were not tried
    }, because mutation testing reached its maximum time or number of faults.
mutation-survivor = { $path }:{ $line }: { $change }
mutation-replaced = The tests still pass when `{ $original }` is changed to `{ $mutated }`.
mutation-removed = The tests still pass when `{ $original }` is removed.
mutation-cycle-offered = The proof passed, but the tests missed { $count ->
        [one] 1 fault
       *[other] { $count } faults
    } that Longrun put in the changed lines on purpose. The agent gets one more cycle to add tests.
mutation-prompt = The proof passed. Longrun then put small faults in a copy of the lines that you changed, and your tests missed those below. You have this one cycle to add tests that detect them. Do not change the product code or the existing tests, and ignore a fault that does not change behaviour.
mutation-cycle-reverted = The extra cycle for adding tests broke work that had passed the proof, so it was reverted. Its files are saved in snapshot { $snapshot }.
