// Often part of a template that is never used.
namespace __gnu_pbds {}
