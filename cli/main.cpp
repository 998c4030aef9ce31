#include <new>

#include "advice.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "interruption.hpp"
#include "rosenblatt/error.hpp"

int main(int count, char** words) {
    using namespace rosenblatt;
    using cli::tell;
    try {
        if (const auto given = cli::parse_arguments(count, words)) cli::run(*given);
        return 0;
    } catch (const OptionError& error) {
        tell(cli::with_advice(error));
        return 2;
    } catch (const Error& error) {
        tell(cli::with_advice(error));
    } catch (const cli::Interrupted&) {
        // A shell stops its own script only if the command has died of the signal.
        std::raise(SIGINT);
    } catch (const std::bad_alloc&) {
        tell(cli::with_advice(Error("there is not enough memory for this job", {Remedy::stream})));
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return 1;
}
