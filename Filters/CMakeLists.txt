sluice_add_module(Sluice::Filters)
