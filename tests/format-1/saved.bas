10 PRINT "é€";
20   print 1+1
