# Sourced by `.ci/run` and `.ci/release`, so that each can use what the other has built.

# Nobody will debug or edit this build. These take about a third off rustc's time.
export CARGO_PROFILE_DEV_INCREMENTAL=false CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_CODEGEN_UNITS=2
# Symbols would be a quarter of each test program. A panic still gives its file and line.
export CARGO_PROFILE_DEV_STRIP=symbols RUST_BACKTRACE=0
if grep -qsF '[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
    export MALLOC_CONF=thp:always,metadata_thp:always
fi

target=${CARGO_TARGET_DIR:-$PWD/target}
