target_sources(kentron PRIVATE
  centers.cpp
  dates.cpp
  encoding.cpp
  header.cpp
  model.cpp
  number_roles.cpp
  profile.cpp
  recoding.cpp
  roles.cpp
  rows.cpp
  statistics.cpp
  table_fit.cpp
  table_options.cpp
  table_predict.cpp
  text_roles.cpp
  texts.cpp
  warnings.cpp)
