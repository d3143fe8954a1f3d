ledger-newer = { $path } was written by a newer Longrun (format { $found }; this one reads up to { $known }).
    .remedy = Upgrade Longrun. Nothing was changed.
ledger-unwritable = The ledger cannot be written: { $cause }.
    .remedy = Check that the disk has space, then try again.
ledger-no-run = There is no run number { $id }.
    .remedy = It may have been removed.
