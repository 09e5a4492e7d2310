#include "base/memory.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace kentron::testing {
namespace {

namespace fs = std::filesystem;

class AvailableMemory : public ::testing::Test {
 protected:
  void SetUp() override { write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n"); }
  void TearDown() override { fs::remove_all(root); }

  void write(const fs::path& name, const std::string& text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }

  fs::path root = fs::path(::testing::TempDir()) / ("kentron-root-" + std::to_string(getpid()));
};

TEST_F(AvailableMemory, IsThatOfTheMachineWithoutALimit) {
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_EQ(available_memory(root), 8000 * 1024);
}

TEST_F(AvailableMemory, FollowsTheTightestGroupAndCountsNoCache) {
  write("proc/self/cgroup", "0::/pod/job\n");
  write("sys/fs/cgroup/pod/job/memory.max", "5000000\n");
  write("sys/fs/cgroup/pod/memory.max", "4000000\n");
  write("sys/fs/cgroup/pod/memory.stat", "anon 1000000\nfile 2900000\nshmem 500\n");
  EXPECT_EQ(available_memory(root), 2999500);
}

TEST_F(AvailableMemory, FindsTheLimitOfAContainerThatSeesOnlyItsOwnGroup) {
  write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000000\n");
  write("sys/fs/cgroup/memory/memory.stat", "total_cache 2000000\ntotal_rss 100000\n");
  EXPECT_EQ(available_memory(root), 2900000);
}

TEST(Memory, GrantsHalfOfTheLimitAndTakesClaimsBack) {
  const Memory memory(1000);
  auto first = memory.claim(300);
  EXPECT_TRUE(first);
  EXPECT_FALSE(memory.claim(201));
  first.reset();
  EXPECT_TRUE(memory.claim(500));
}

}  // namespace
}  // namespace kentron::testing
