#include <new>

#include "commands.hpp"
#include "console.hpp"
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
    } catch (const std::bad_alloc&) {
        tell("there is not enough memory for this job");
    } catch (const std::exception& error) {
        tell(error.what());
    }
    return 1;
}
