"""Any label learnt from style: gender, age band, first language, machine translation."""
