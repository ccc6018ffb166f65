const char *fulmine_version(void);
const char *fulmine_version(void)
{
	return "0.1.0";
}
