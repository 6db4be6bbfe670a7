instep_test(chart SOURCES chart_test.c USES instep_chart)
