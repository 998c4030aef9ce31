#include <new>

#include "commands.hpp"
#include "console.hpp"
#include "interruption.hpp"
#include "rosenblatt/error.hpp"

int main(int count, char** words) {
    using rosenblatt::cli::tell;
    try {
        if (const auto given = rosenblatt::cli::parse_arguments(count, words))
            rosenblatt::cli::run(*given);
        return 0;
    } catch (const rosenblatt::OptionError& error) {
        tell(error.what());
        return 2;
    } catch (const rosenblatt::cli::Interrupted&) {
        // A shell stops its own script only if the command has died of the signal.
        std::raise(SIGINT);
    } catch (const std::bad_alloc&) {
        tell("there is not enough memory for this job\n  (train needs far less with --stream)");
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return 1;
}
