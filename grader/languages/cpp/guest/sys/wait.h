// Nothing defines these, so a program that starts another process gets no score, where it would get a syntax error.
#pragma once
#include <sys/types.h>

pid_t fork(void);
pid_t wait(signed *status);
pid_t waitpid(pid_t, signed *status, signed options);

#define WIFEXITED(status) 1
#define WEXITSTATUS(status) (status)
