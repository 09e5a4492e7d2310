#include "run.hpp"

int main(int argc, char** argv) { return kentron::cli::run(argc, argv); }
