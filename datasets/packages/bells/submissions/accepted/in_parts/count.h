#pragma once

long long ringing_minutes(long long n, long long a, long long b);
