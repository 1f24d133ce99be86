sluice_add_module(Sluice::FieldFilters)
