#pragma once

#include "physcore/function_ref.h"
#include "physcore/result.h"

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Every call to the operating system that the standard library does not make for us. This is the POSIX version.
namespace pipelines::platform {

[[nodiscard]] std::filesystem::path own_executable();

/// The program or one of its libraries.
struct LoadedModule {
    std::filesystem::path file;

    /// The linker's hash of its content; empty when it has none.
    std::string build_id;
};

/// As they are in memory, even if an upgrade has replaced the files since.
[[nodiscard]] std::vector<LoadedModule> loaded_modules();

/// Differs after any write to a file, or when another is moved into its place. All zero for one that is missing.
struct FileStamp {
    bool is_file = false;
    std::uintmax_t size = 0;
    std::uintmax_t identity = 0;
    std::chrono::system_clock::time_point modified;

    /// Unlike `modified`, no program can set it back.
    std::chrono::system_clock::time_point changed;

    bool operator==(const FileStamp&) const = default;
};

[[nodiscard]] FileStamp file_stamp(const std::filesystem::path& path);

/// Makes `modified` now. Unlike the standard library's way, it works on another user's file that may be written to.
void touch_file(const std::filesystem::path& path);

/// How many processors this process may use.
[[nodiscard]] int processor_count();

/// Takes a tenth off a worker's time on a large level. A user's own `GLIBC_TUNABLES` is left alone. Call it before any
/// thread starts.
void give_children_huge_pages();

/// Keeps memory that was freed for use again. Having the system clear it anew takes a tenth of a worker's time.
void keep_freed_memory();

/// In characters; absent when the standard output or error is not a terminal.
enum class Stream : std::uint8_t { kOutput = 1, kError = 2 };
[[nodiscard]] std::optional<int> terminal_width(Stream stream);

struct ProcessEnd {
    bool timed_out = false;

    /// Empty for a clean exit; else such as "Segmentation fault" or "exit status 3".
    std::string failure;

    /// The end of what it wrote to its standard error.
    std::string last_words;
};

/// Runs a program, and hands each line of its output to `on_line`. It is killed after `seconds`; `on_line` may grant it
/// so many seconds from now instead. Fails when it cannot be started.
[[nodiscard]] physcore::Result<ProcessEnd> run_process(
    const std::vector<std::string>& command, double seconds,
    physcore::FunctionRef<std::optional<double>(std::string_view)> on_line);

/// Runs one program again and again, as `run_process` does, but starts it only once: each run is a copy of that
/// process, which has its libraries loaded and its tables made. It is for one thread, and ends with it.
class ProcessServer {
public:
    /// The command must lead to a call of `serve_processes`. Nothing starts before the first `run`.
    explicit ProcessServer(std::vector<std::string> command);
    ~ProcessServer();
    ProcessServer(const ProcessServer&) = delete;
    ProcessServer& operator=(const ProcessServer&) = delete;

    [[nodiscard]] physcore::Result<ProcessEnd> run(
        const std::vector<std::string>& arguments, double seconds,
        physcore::FunctionRef<std::optional<double>(std::string_view)> on_line);

private:
    struct Running;

    std::vector<std::string> command_;
    std::unique_ptr<Running> running_;
};

/// The other end of a `ProcessServer`. For each run, `work` is called with its arguments in a process of its own, and
/// gives the exit status. No other thread may have been started.
void serve_processes(physcore::FunctionRef<int(const std::vector<std::string>&)> work);

/// A name with a slash is a path, and any other is looked for on the PATH. Empty when that is no program.
[[nodiscard]] std::filesystem::path find_program(const std::string& name);

struct ProgramDef {
    std::vector<std::string> command;

    /// Set in its environment, beside ours.
    std::vector<std::pair<std::string, std::string>> variables;

    /// 0 leaves it this process's limit.
    std::uint64_t memory_mb = 0;

    /// Unless it is empty, a line that holds this gives the program its time anew.
    std::string progress_mark;
};

/// Runs a program that is not ours, and hands each line of its output and its errors to `on_line`. It is
/// killed after `seconds` or when the calling thread ends.
[[nodiscard]] physcore::Result<ProcessEnd> run_program(const ProgramDef& def, double seconds,
                                                       physcore::FunctionRef<void(std::string_view)> on_line);

/// For a process started by `run_process` or a `ProcessServer`: keeps what libraries print out of its lines, leaves no
/// core file when it crashes, and ends it with its parent.
class ParentChannel {
public:
    ParentChannel();

    void send_line(std::string line) const;

private:
    int descriptor_;
};

/// Allocations past this fail. Ignored under sanitizers, which reserve terabytes.
void limit_own_memory(std::uint64_t mebibytes);

/// While one lives, a request to end the process, such as Ctrl-C, is only noted. It takes effect when the object goes.
class DeferredInterrupt {
public:
    DeferredInterrupt();
    ~DeferredInterrupt();
    DeferredInterrupt(const DeferredInterrupt&) = delete;
    DeferredInterrupt& operator=(const DeferredInterrupt&) = delete;

    /// Sleeps, unless or until there is such a request. Returns whether there is.
    [[nodiscard]] bool wait(double seconds) const;
};

}  // namespace pipelines::platform
