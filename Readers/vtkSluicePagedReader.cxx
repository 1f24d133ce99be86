#include "vtkSluicePagedReader.h"

#include "Core/Hierarchy/HierarchyOptions.h"
#include "Core/Pipeline/Boundary.h"

vtkSluicePagedReader::vtkSluicePagedReader()
{
  this->SetNumberOfInputPorts(0);
}

vtkSluicePagedReader::~vtkSluicePagedReader()
{
  this->SetSSDCacheDirectory(nullptr);
  this->SetDiskCacheDirectory(nullptr);
  this->SetCacheService(nullptr);
}

sluice::HierarchyOptions vtkSluicePagedReader::CheckedOptions(const sluice::Job& job) const
{
  sluice::HierarchyOptions options{ .budget_bytes = sluice::BudgetBytes(this->MemoryBudget),
    .stage_all = this->StageAll,
    .prefetch_depth = this->PrefetchDepth,
    .peer_cache = this->PeerCache,
    .store_ranks = this->StoreRanks };
  options.tiers.ssd = sluice::LocalTierOf(this->SSDCacheDirectory, this->SSDCacheSize, "SSD");
  options.tiers.disk = sluice::LocalTierOf(this->DiskCacheDirectory, this->DiskCacheSize, "Disk");
  if (this->CacheService != nullptr && *this->CacheService != '\0')
  {
    options.tiers.service = sluice::RedisAddress::Parse(this->CacheService);
  }
  options.Check(job.ranks().size());
  if (this->StoreRanks > 0 && !this->PeerCache)
  {
    job.Warn("StoreRanks has no effect while PeerCache is off.");
  }
  return options;
}

void vtkSluicePagedReader::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "MemoryBudget: " << this->MemoryBudget << "\n";
  os << indent << "StageAll: " << this->StageAll << "\n";
  os << indent << "PrefetchDepth: " << this->PrefetchDepth << "\n";
  os << indent << "PeerCache: " << this->PeerCache << "\n";
  os << indent << "StoreRanks: " << this->StoreRanks << "\n";
}
