// Its names are in habits.h.
